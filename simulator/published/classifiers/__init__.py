"""The classifiers that the default grader does not use."""
