"""Read delimited text as a table, after ruling out the formats that only look like it."""

import re

from .dialect import find_dialect
from .document import Options
from .source import Text
from .table import Table
from .tabular import TableDocument

OTHER_FORMATS = {
    r"(?i)(\s*%.*\n)*\s*@relation\s": (
        "ARFF: keep the lines below @data and add --no-header, or save it as CSV from Weka"
    ),
    r'\s*(\[\s*)?\{\s*"': "JSON: convert it to CSV, as pandas.read_json(...).to_csv(...) does",
    r"(?i)\s*<(\?xml|!doctype|html|table)": "XML or HTML: save it as CSV or .xlsx",
}


def read_delimited(text: Text, options: Options) -> TableDocument:
    for pattern, advice in OTHER_FORMATS.items():
        if re.match(pattern, text.start):
            raise ValueError(f"the file is {advice}")
    dialect = find_dialect(text.start, options.separator)
    table = Table(dialect.records(text.lines), options, dialect.separator)
    table.notes += text.notes
    return TableDocument(table, options, dialect, text.output_encoding)
