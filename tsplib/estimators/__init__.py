"""The Python front, in the manner of scikit-learn."""
