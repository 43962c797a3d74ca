"""Fitted classifiers as plain data. They need NumPy alone, so that predicting starts fast."""
