"""Steps and plots that question types of several chapters share."""
