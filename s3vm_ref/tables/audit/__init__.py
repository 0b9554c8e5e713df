"""Results into which the user types: rows marked for an audit, their answers, and corrections."""
