"""Tables of weights, and what every solver computes from one."""
