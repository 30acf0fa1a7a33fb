"""The textbook: its rules, and how their steps are written. It knows no solver."""
