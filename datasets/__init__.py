"""The bundled UCI tables, installed as s3vm_ref.datasets. README.md has the credits."""
