"""The app's HTTP routes. A GET never changes a user's file, and every change is a PUT."""
