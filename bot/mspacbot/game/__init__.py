"""The rules of both editions, written once. The simulator, the search and Gymnasium all step a state."""
