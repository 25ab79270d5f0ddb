"""What a learner does, for any host: a request in, a reply out."""
