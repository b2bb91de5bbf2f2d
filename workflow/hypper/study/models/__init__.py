"""The classifiers that judge the methods, behind one small interface."""
