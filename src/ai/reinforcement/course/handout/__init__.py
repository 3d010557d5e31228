"""Write stubs, workspaces and new exercises."""
