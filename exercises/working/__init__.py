"""The engine that follows a question's steps, verifying each number."""
