{{start_ids}}
{{with_support}}
