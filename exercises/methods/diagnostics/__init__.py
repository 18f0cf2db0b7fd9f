"""What the questions on diagnostics share. A straight line is the case of one predictor."""
