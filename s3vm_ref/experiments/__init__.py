"""The paper's experiments: data sets, protocols, significance, tables and figures."""
