"""Naive Bayes: each class scores its prior times one likelihood for each feature."""
