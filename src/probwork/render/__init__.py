"""Answers as text, JSON and documents. A renderer never computes."""
