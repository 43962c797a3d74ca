"""What every layer stands on: errors, messages, parallel work, safe writes and locked models."""
