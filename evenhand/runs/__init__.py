"""Planning an audit, and the worker that carries it out."""
