# Needs NEO4J_PASSWORD and BELIEFGRAPH_OWNER_KEY, in the environment or in .env: see docs/operations.md.
services:
  neo4j:
    image: neo4j:5.26.30-community
    # What the image does with NEO4J_AUTH, which can't hold a password with a slash.
    command:
      - bash
      - -ec
      - |
        neo4j-admin dbms set-initial-password -- "$$INITIAL_PASSWORD"
        start="$$(neo4j console --dry-run)"
        eval "exec $$start"
    environment:
      INITIAL_PASSWORD: "${NEO4J_PASSWORD:?set it to a password of 8 characters or more}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_cypher_use__parameter__size: "false"
      # As in the managed Neo4j, so that erased text leaves the transaction logs soon.
      NEO4J_db_checkpoint_interval_time: 30s
      NEO4J_db_tx__log_rotation_size: 32M
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_server_bolt_connection__keep__alive: 2s
      NEO4J_server_bolt_connection__keep__alive__probes: "4"
      NEO4J_server_bolt_connection__keep__alive__streaming__scheduling__interval: 1s
      NEO4J_server_memory_heap_max__size: "${BELIEFGRAPH_NEO4J_HEAP:-1g}"
      NEO4J_server_memory_pagecache_size: "${BELIEFGRAPH_NEO4J_PAGE_CACHE:-256m}"
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    volumes:
      - neo4j-data:/data
      - neo4j-logs:/logs
    healthcheck:
      test: ["CMD-SHELL", "wget --quiet --output-document=/dev/null http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      retries: 12
      start_period: 60s
    stop_grace_period: 60s
    restart: unless-stopped

  api:
    build: .
    init: true
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: "${NEO4J_PASSWORD:?set it to a password of 8 characters or more}"
      BELIEFGRAPH_OWNER_KEY: "${BELIEFGRAPH_OWNER_KEY:?set it to a long random key}"
      BELIEFGRAPH_ALLOWED_HOSTS: "api,${BELIEFGRAPH_ALLOWED_HOSTS:-localhost}"
    ports:
      - "127.0.0.1:8747:8747"
    volumes:
      - api-data:/data
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8747/healthz')"]
      interval: 10s
      timeout: 5s
      retries: 3
      start_period: 120s
    stop_grace_period: 45s
    restart: unless-stopped

volumes:
  api-data:
  neo4j-data:
  neo4j-logs:
