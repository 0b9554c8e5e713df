# mkdocs build -f docs/site/mkdocs.yml
site_name: s3vm_ref
docs_dir: assets # hooks.py adds the pages, each at its path in the repository.
site_dir: ../../build/site
use_directory_urls: false
strict: true
validation:
  links: { not_found: warn, anchors: warn, unrecognized_links: warn, absolute_links: warn }
  nav: { omitted_files: warn, not_found: warn }
not_in_nav: | # The source files that the pages link to.
  *.py.md
  *.c.md
  *.sh.md
hooks: [hooks.py]

theme:
  name: readthedocs
  highlightjs: false # It would come from the web.
extra_css: [style.css]

markdown_extensions:
  - tables
  - md_in_html
  - toc: { permalink: true }
  - pymdownx.highlight: { noclasses: true }
  - pymdownx.arithmatex: { generic: true }
  - pymdownx.superfences:
      custom_fences:
        - name: math
          class: arithmatex
          format: !!python/object/apply:pymdownx.arithmatex.arithmatex_fenced_format
            kwds: { mode: generic }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [../..]
          options:
            extensions: [hooks.py]
            docstring_style: null
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_bases: false
            show_source: false
            show_labels: false
            show_signature_annotations: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            inherited_members: true

nav:
  - README.md
  - Study:
      - The course:
          - docs/course/README.md
          - docs/course/1-margin.md
          - docs/course/2-kernels.md
          - docs/course/3-tsvm.md
          - docs/course/4-kmeans.md
          - docs/course/5-propagation.md
          - docs/course/6-trees.md
          - docs/course/7-rules.md
          - docs/course/8-safety.md
          - docs/course/9-properties.md
          - docs/course/10-blend.md
          - docs/course/11-audit.md
          - docs/course/12-whole.md
          - docs/course/playground.md
          - docs/course/speed.md
          - docs/course/teaching.md
      - docs/tracing.md
      - An example trace: docs/example-trace.html
      - The textbook's source: s3vm_ref/textbook/index.md
      - docs/readings.md
      - docs/optimum.md
      - docs/architecture.md
  - Verify: [docs/results.md, docs/properties.md, docs/guarantees.md, docs/own-rule.md]
  - Check: [docs/comparing.md, docs/checking.md, docs/protocol.md, docs/timings.md]
  - Label: [docs/labeling.md, docs/files.md, docs/audit.md, docs/models.md, docs/defaults.md]
  - Beyond the paper: [docs/blend.md, docs/consensus.md, docs/propagation.md]
  - Python: [docs/library.md, docs/parts.md, docs/api.md]
  - Look-up: [docs/glossary.md, docs/bibliography.md, datasets/README.md, CHANGELOG.md]
