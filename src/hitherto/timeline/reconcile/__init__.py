"""The reconciler: a pure function from claims to facts. `engine` lists its stages."""
