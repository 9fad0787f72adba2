"""Self-training: a teacher's predictions on raw text become a student's targets."""
