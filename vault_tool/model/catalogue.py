"""The languages, runtimes, databases, services, tools and major frameworks that get a page."""

from typing import NamedTuple

from vault_tool.model.i18n import Phrase


class Technology(NamedTuple):
    name: str
    about: Phrase
    aliases: tuple[str, ...] = ()  # Other names that people write.
    kind: str = ""
    spellings: tuple[str, ...] = ()  # Short forms and image names, too ambiguous to be a page's alias.
    packages: tuple[str, ...] = ()  # Dependencies that mean it. `group:` and `start*` stand for many.


# Name | about | 简介 | aliases | spellings | packages. A line that starts with a space continues the last.
_TABLE = {
    "language": """
Python | General-purpose programming language | 通用编程语言 | CPython
JavaScript | Programming language of the web | Web 编程语言 | ECMAScript | js
TypeScript | JavaScript with static types | 带静态类型的 JavaScript | | ts | typescript
Go | Compiled language for services and tools | 面向服务与工具的编译型语言 | Golang
Rust | Memory-safe systems language | 内存安全的系统编程语言
Java | Language and platform of the JVM | JVM 上的语言与平台 | JDK, OpenJDK | jre, eclipse-temurin,
    amazoncorretto
Kotlin | Language for the JVM and Android | 面向 JVM 与 Android 的语言
Scala | Functional and object-oriented JVM language | JVM 上的函数式与面向对象语言
Ruby | Dynamic programming language | 动态编程语言
PHP | Server-side scripting language | 服务端脚本语言
C | Systems programming language | 系统编程语言
C++ | Systems language with classes and templates | 带类与模板的系统编程语言 | | cpp
C# | Language of the .NET platform | .NET 平台的语言 | | csharp
Swift | Language for Apple platforms | 面向 Apple 平台的语言
Dart | Language for client applications | 面向客户端应用的语言
Elixir | Functional language on the Erlang VM | Erlang 虚拟机上的函数式语言
F# | Functional language of the .NET platform | .NET 平台的函数式语言 | | fsharp
Lua | Small embeddable language | 可嵌入的轻量语言
""",
    "runtime": """
Node.js | JavaScript runtime | JavaScript 运行时 | NodeJS | node
Deno | JavaScript and TypeScript runtime | JavaScript 与 TypeScript 运行时
Bun | JavaScript runtime and toolkit | JavaScript 运行时与工具集
.NET | Application platform | 应用开发平台 | dotnet
""",
    "database": """
PostgreSQL | Relational database | 关系型数据库 | Postgres | pgsql, pg, postgis, pgvector, timescaledb
    | psycopg, psycopg2, psycopg2-binary, asyncpg, pg, org.postgresql:, github.com/lib/pq,
    github.com/jackc/pgx, gorm.io/driver/postgres, npgsql*, postgrex, tokio-postgres, postgres,
    psycopg-binary,
    pg-promise, pg8000, ext-pdo_pgsql, ext-pgsql, github.com/vapor/fluent-postgres-driver
MySQL | Relational database | 关系型数据库 | | mysql-server | mysql, mysql2, pymysql, mysqlclient,
    com.mysql:, mysql:, github.com/go-sql-driver/mysql, gorm.io/driver/mysql, aiomysql, asyncmy,
    mysql-connector-python, mysqlconnector, mysql.data, pomelo.entityframeworkcore.mysql, myxql, trilogy,
    ext-pdo_mysql, ext-mysqli
MariaDB | Relational database forked from MySQL | 源自 MySQL 的关系型数据库 | | | mariadb, org.mariadb.jdbc:
SQLite | Embedded relational database | 嵌入式关系型数据库 | | sqlite3 | sqlite3, better-sqlite3,
    @libsql/client,
    aiosqlite, rusqlite, github.com/mattn/go-sqlite3, gorm.io/driver/sqlite, modernc.org/sqlite,
    org.xerial:sqlite-jdbc, microsoft.data.sqlite, microsoft.entityframeworkcore.sqlite, sqflite,
    ecto_sqlite3, github.com/glebarez/sqlite, github.com/glebarez/go-sqlite, github.com/ncruces/go-sqlite3,
    ext-pdo_sqlite, androidx.room:room-runtime
LiteDB | Embedded document database | 嵌入式文档数据库 | | | litedb
SQL Server | Relational database | 关系型数据库 | MSSQL | sqlserver, sqlsrv, azure-sql-edge | mssql, pymssql,
    com.microsoft.sqlserver:, microsoft.entityframeworkcore.sqlserver, microsoft.data.sqlclient,
    gorm.io/driver/sqlserver
Oracle Database | Relational database | 关系型数据库 | | oracle | oracledb, com.oracle.database.jdbc:
MongoDB | Document database | 文档数据库 | Mongo | | mongodb, mongoose, pymongo, motor, mongoid,
    org.mongodb:, mongodb.driver, go.mongodb.org/mongo-driver,
    org.springframework.boot:spring-boot-starter-data-mongodb
ClickHouse | Column store for analytics | 列式分析数据库 | | clickhouse-server | clickhouse-driver,
    clickhouse-connect, @clickhouse/client, github.com/clickhouse/clickhouse-go
H2 | Embedded relational database for the JVM | JVM 上的嵌入式关系型数据库 | | | com.h2database:
DuckDB | Embedded analytical database | 嵌入式分析数据库 | | | duckdb
Cassandra | Wide-column database | 宽列数据库
CockroachDB | Distributed SQL database | 分布式 SQL 数据库 | | cockroach
TiDB | Distributed SQL database | 分布式 SQL 数据库
OceanBase | Distributed SQL database | 分布式 SQL 数据库
DynamoDB | Hosted key-value database | 托管的键值数据库 | | dynamodb-local
CouchDB | Document database | 文档数据库
Neo4j | Graph database | 图数据库 | | | neo4j
InfluxDB | Time-series database | 时序数据库
""",
    "service": """
Redis | In-memory data store | 内存数据存储 | | redis-stack | redis, ioredis,
    github.com/redis/go-redis, github.com/go-redis/redis, github.com/gomodule/redigo, redis.clients:,
    org.redisson:, io.lettuce:, org.springframework.boot:spring-boot-starter-data-redis, stackexchange.redis,
    predis/predis, redix, django-redis, aioredis
Valkey | In-memory data store | 内存数据存储
Memcached | In-memory cache | 内存缓存
Elasticsearch | Search engine | 搜索引擎 | | | elasticsearch, @elastic/elasticsearch, co.elastic.clients:
Kafka | Event streaming platform | 事件流平台 | | cp-kafka | kafkajs, kafka-python, confluent-kafka, aiokafka,
    org.apache.kafka:, org.springframework.kafka:, github.com/segmentio/kafka-go
RabbitMQ | Message broker | 消息中间件 | | | pika, aio-pika, amqplib, com.rabbitmq:, rabbitmq.client,
    org.springframework.boot:spring-boot-starter-amqp
Nginx | Web server and reverse proxy | Web 服务器与反向代理
""",
    "tool": """
Docker | Builds and runs containers | 容器的构建与运行工具
""",
    "framework": """
Django | Python web framework | Python Web 框架 | | | django
Flask | Python web microframework | Python 轻量 Web 框架 | | | flask
FastAPI | Python framework for web APIs | Python Web API 框架 | | | fastapi
PyTorch | Deep learning framework | 深度学习框架 | | torch | torch
TensorFlow | Machine learning framework | 机器学习框架 | | | tensorflow
React | Library for user interfaces | 用户界面库 | React.js, ReactJS | | react
React Native | React for mobile applications | 用 React 开发移动应用的框架 | | | react-native
Vue | Framework for user interfaces | 用户界面框架 | Vue.js, VueJS | | vue
Angular | Web application framework | Web 应用框架 | | | @angular/core
Svelte | Compiler for user interfaces | 编译型用户界面框架 | | | svelte
Next.js | React application framework | React 应用框架 | NextJS | next | next
Nuxt | Vue application framework | Vue 应用框架 | Nuxt.js | | nuxt
Express | Node.js web framework | Node.js Web 框架 | Express.js | | express
Koa | Node.js web framework | Node.js Web 框架 | | | koa
Fastify | Node.js web framework | Node.js Web 框架 | | | fastify
NestJS | Node.js server framework | Node.js 服务端框架 | | | @nestjs/core
Electron | Desktop applications with web technology | 用 Web 技术开发桌面应用的框架 | | | electron
Spring Boot | Java application framework | Java 应用框架 | SpringBoot | spring-boot |
    org.springframework.boot:
Quarkus | Java application framework | Java 应用框架 | | | io.quarkus:
Gin | Go web framework | Go Web 框架 | | | github.com/gin-gonic/gin
Tokio | Asynchronous runtime for Rust | Rust 异步运行时 | | | tokio
Axum | Rust web framework | Rust Web 框架 | | | axum
Actix Web | Rust web framework | Rust Web 框架 | | actix-web, actix | actix-web
Tauri | Desktop applications with Rust and a web view | 用 Rust 与 WebView 开发桌面应用的框架 | | | tauri
Ruby on Rails | Ruby web framework | Ruby Web 框架 | Rails | | rails
Sinatra | Ruby web microframework | Ruby 轻量 Web 框架 | | | sinatra
Laravel | PHP web framework | PHP Web 框架 | | | laravel/framework
Symfony | PHP web framework | PHP Web 框架 | | | symfony/framework-bundle
ASP.NET Core | .NET web framework | .NET Web 框架 | | | microsoft.net.sdk.web
Blazor | .NET framework for web interfaces | .NET Web 界面框架 | | | microsoft.net.sdk.blazorwebassembly
Phoenix | Elixir web framework | Elixir Web 框架 | | | phoenix
Ktor | Kotlin server framework | Kotlin 服务端框架 | | | io.ktor:ktor-server-core
Vapor | Swift web framework | Swift Web 框架 | | | github.com/vapor/vapor
Astro | Framework for content sites | 内容型网站框架 | | | astro
Expo | React Native application framework | React Native 应用框架 | | | expo
Hono | JavaScript web framework | JavaScript Web 框架 | | | hono, @hono/hono
Streamlit | Python framework for data applications | Python 数据应用框架 | | | streamlit
ONNX Runtime | Inference engine for machine learning models | 机器学习模型推理引擎 | | onnxruntime |
    onnxruntime
Ember.js | Web application framework | Web 应用框架 | EmberJS | ember | ember-source
AngularJS | Web application framework | Web 应用框架 | | | angular
Preact | Small library for user interfaces | 轻量用户界面库 | | | preact
SolidJS | Library for user interfaces | 用户界面库 | | | solid-js
SvelteKit | Svelte application framework | Svelte 应用框架 | | | @sveltejs/kit
Gatsby | React framework for sites | React 网站框架 | | | gatsby
Remix Run | React application framework | React 应用框架 | | | @remix-run/react
AdonisJS | Node.js web framework | Node.js Web 框架 | | | @adonisjs/core
Egg.js | Node.js server framework | Node.js 服务端框架 | | | egg
hapi | Node.js web framework | Node.js Web 框架 | | | @hapi/hapi
Tornado | Python web framework | Python Web 框架 | | | tornado
Sanic | Python web framework | Python Web 框架 | | | sanic
Scrapy | Python framework for crawlers | Python 爬虫框架 | | | scrapy
Gradio | Python framework for model demos | Python 模型演示框架 | | | gradio
PyQt | Qt for Python | Qt 的 Python 绑定 | | | pyqt5, pyqt6
PySide | Qt for Python | Qt 的 Python 绑定 | | | pyside2, pyside6
Beego | Go web framework | Go Web 框架 | | | github.com/astaxie/beego, github.com/beego/beego
LabStack Echo | Go web framework | Go Web 框架 | | | github.com/labstack/echo
GoFiber | Go web framework | Go Web 框架 | | | github.com/gofiber/fiber
GoFrame | Go application framework | Go 应用框架 | | | github.com/gogf/gf
Wails | Desktop applications with Go and a web view | 用 Go 与 WebView 开发桌面应用的框架 | | |
    github.com/wailsapp/wails
Rocket.rs | Rust web framework | Rust Web 框架 | | | rocket
Slim Framework | PHP web microframework | PHP 轻量 Web 框架 | | | slim/slim
CodeIgniter | PHP web framework | PHP Web 框架 | | | codeigniter4/framework, codeigniter/framework
CakePHP | PHP web framework | PHP Web 框架 | | | cakephp/cakephp
ThinkPHP | PHP web framework | PHP Web 框架 | | | topthink/framework
Yii | PHP web framework | PHP Web 框架 | | | yiisoft/yii2
Micronaut | JVM application framework | JVM 应用框架 | | | io.micronaut:
Javalin | JVM web framework | JVM Web 框架 | | | io.javalin:javalin
Avalonia | Cross-platform .NET interface toolkit | 跨平台 .NET 界面框架 | | | avalonia
Flutter | Cross-platform interface toolkit | 跨平台界面工具包 | | | flutter
""",
}


def _technology(kind: str, row: str) -> Technology:
    name, en, zh, *lists = (cell.strip() for cell in f"{row}|||".split("|"))
    aliases, spellings, packages = (tuple(filter(None, cell.split(", "))) for cell in lists[:3])
    return Technology(name, Phrase(f"{en}.", f"{zh}。"), aliases, kind, spellings, packages)


TECHNOLOGIES = tuple(
    _technology(kind, row)
    for kind, rows in _TABLE.items()
    for row in rows.replace("\n    ", " ").strip().splitlines()
)
