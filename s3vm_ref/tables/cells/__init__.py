"""What one cell means, whether it came from text, a workbook or Python."""
