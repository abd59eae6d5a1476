"""The default grader's classifiers, and the base classes that the published ones share."""
