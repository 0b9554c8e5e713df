"""Run right programs and planted bugs through the checks."""
