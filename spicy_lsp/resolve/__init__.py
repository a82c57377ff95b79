"""What can this expression be? Answered backwards from the expression, on demand, under a budget."""
