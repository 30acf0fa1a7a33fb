"""The prompt, and the workbook behind it that notebook cells use too."""
