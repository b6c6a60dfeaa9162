"""What people see and work: the conversation, the heads-up display and the command line."""
