FROM python:3.12-slim
COPY . /app
RUN pip install /app
CMD ["orders"]
