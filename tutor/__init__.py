"""The core: engine, traces, workers, explanations, exercises and storage."""
