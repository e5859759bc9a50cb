"""All that keeps private text out of prompts, summaries and the state."""
