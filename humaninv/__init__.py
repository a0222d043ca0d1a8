"""What the web service and the workers share: settings, the SQL store and policies."""
