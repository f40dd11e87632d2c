"""Formats that are read and never written: what the users of AIF have beside it.

kialo, arggraph, sadface, arguebuf    graphs of propositions and schemes, which mean what they would in AIF
argdown_json                          what `argdown json` exports
graphs                                such a graph to a Map
read_only                             what they all share
"""
