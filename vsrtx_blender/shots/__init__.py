"""Pictures to publish: comparisons, contact sheets and videos. `job` says what to make, and `running` makes it."""
