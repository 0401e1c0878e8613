"""`wiki distill`: list a conversation's new turns, check the candidates drawn from them, and draft those."""
