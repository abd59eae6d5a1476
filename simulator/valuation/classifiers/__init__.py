"""The published classifiers, each a scikit-learn estimator that takes nominal columns and missing values."""
