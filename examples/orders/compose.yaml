services:
  api:
    build: .
    ports: ["8000:8000"]
  db:
    image: postgres:16
  cache:
    image: redis:7
