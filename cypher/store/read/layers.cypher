MATCH (layer:Layer {namespace: $namespace}) WHERE layer.seq <= $seq
RETURN layer.agent AS agent, layer.thread AS thread, layer.user AS user
