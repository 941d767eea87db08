"""The pages of reporters, reviewers and trainers."""
