package dev.lungo.builtin.storage;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Effect;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Machine;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Against a real MinIO on loopback. */
@Tag("peers")
class StorageIT {
  private static final String BUCKET = "project-docs";
  private static final Map<String, String> KEYS =
      Map.of("AWS_ACCESS_KEY_ID", "tester", "AWS_SECRET_ACCESS_KEY", "only-for-this-test");

  private static Process minio;
  private static String endpoint;
  private static S3Client s3;
  private Project project;

  @BeforeAll
  static void startServer(@TempDir Path data) throws Exception {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    endpoint = "http://127.0.0.1:" + port;
    ProcessBuilder server =
        new ProcessBuilder(
            Machine.peer("s3").resolve("bin/minio").toString(),
            "server",
            "--quiet",
            "--address",
            "127.0.0.1:" + port,
            data.resolve("objects").toString());
    server.environment().clear();
    server
        .environment()
        .putAll(
            Map.of(
                "HOME",
                data.toString(),
                "MINIO_ROOT_USER",
                KEYS.get("AWS_ACCESS_KEY_ID"),
                "MINIO_ROOT_PASSWORD",
                KEYS.get("AWS_SECRET_ACCESS_KEY"),
                "MINIO_UPDATE",
                "off",
                "MINIO_BROWSER",
                "off",
                "MINIO_CALLHOME_ENABLE",
                "off"));
    minio = server.redirectErrorStream(true).redirectOutput(data.resolve("log").toFile()).start();
    s3 =
        S3Connection.open(
            new StorageAccount(List.of(BUCKET), endpoint, "", "", KEYS, data), new OkHttpClient());
    Project.await(
        "MinIO",
        () -> {
          try {
            return s3.createBucket(bucket -> bucket.bucket(BUCKET)) != null;
          } catch (SdkException starting) {
            return false;
          }
        });
  }

  @AfterAll
  static void stopServer() throws InterruptedException {
    minio.destroyForcibly().waitFor();
  }

  @BeforeEach
  void configure(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.environment.putAll(KEYS);
    project.settings(
        "{\"storage\": {\"bucket\": \"%s\", \"endpoint\": \"%s\"}}".formatted(BUCKET, endpoint));
  }

  @Test
  void uploadsAReportAndCountsThePagesOfTheStoredObject() throws Exception {
    Path report = project.root.resolve("report.pdf");
    try (PDDocument pdf = new PDDocument()) {
      Stream.generate(PDPage::new).limit(3).forEach(pdf::addPage);
      pdf.save(report.toFile());
    }
    byte[] bytes = Files.readAllBytes(report);
    try (ScriptedServer server =
        new ScriptedServer(
            call("storage", "action", "upload", "path", "report.pdf", "bucket", BUCKET),
            request -> {
              Files.delete(report);
              return call("storage", "action", "read", "key", "report.pdf").reply(request);
            })) {
      String task = "Upload report.pdf to " + BUCKET + ", then tell me how many pages it has";
      Lungo.Run run =
          Lungo.run(
              Lungo.command(
                  project,
                  "--base-url",
                  server.url(),
                  "-m",
                  "scripted",
                  "--allow",
                  "storage(upload:*)",
                  "--task",
                  task));
      assertThat(run.status()).as(run.err()).isZero();
      assertThat(server.contents("tool").get(1)).startsWith("PDF, 3 pages.");
    }
    assertThat(s3.getObjectAsBytes(object -> object.bucket(BUCKET).key("report.pdf")).asByteArray())
        .isEqualTo(bytes);
  }

  @Test
  void uploadsAskAndAnOverwriteSaysSo() throws Exception {
    project.write("a é+.txt", "first");
    List<Effect.External> asked = new ArrayList<>();
    ScriptedModel.Step upload =
        call("storage", "action", "upload", "path", "a é+.txt", "key", "ask/");
    ScriptedModel model =
        new ScriptedModel(
            upload,
            request -> {
              project.write("a é+.txt", "second");
              return upload.reply(request);
            },
            call("storage", "action", "read", "key", "ask/a é+.txt"));
    Approver firstOnly =
        request -> {
          asked.add((Effect.External) request.effect());
          return asked.size() == 1 ? Approval.ONCE : Approval.DENY;
        };
    try (Agent agent = project.agent(model).approver(firstOnly).build()) {
      agent.run("Upload it twice.");
    }
    assertThat(asked)
        .extracting(effect -> effect.description().contains("overwriting"))
        .containsExactly(false, true);
    assertThat(model.lastToolResult()).isEqualTo("first");
  }

  @Test
  void aBroadRuleUploadsNoSecretAndOverwritesNothing() throws Exception {
    put("broad/kept", "kept");
    project.write(".env", "TOKEN=f00dfeedc0ffee42\n");
    project.write("copy.txt", "The token is f00dfeedc0ffee42.");
    project.write("kept", "new");
    ScriptedModel model = new ScriptedModel();
    for (String path : List.of(".env", "copy.txt", "kept")) {
      model.then(call("storage", "action", "upload", "path", path, "key", "broad/"));
    }
    try (Agent agent = project.agent(model).set("permissions.allow", "storage").build()) {
      agent.run("Upload them.");
    }
    assertThat(s3.listObjectsV2(list -> list.bucket(BUCKET).prefix("broad/")).contents())
        .extracting(S3Object::size)
        .containsExactly(4L);
  }

  @Test
  void binaryDataIsOnlyDescribed() {
    put("zeros", "\0\0\0");
    assertThat(project.play(call("storage", "action", "read", "key", "zeros")).lastToolResult())
        .isEqualTo("Binary data, 3 bytes.");
  }

  @Test
  void listsInPages() {
    for (int at = 100; at < 205; at++) {
      put("many/" + at, "");
    }
    List<String> pages =
        project
            .play(
                call("storage", "action", "list", "key", "many/"),
                call("storage", "action", "list", "key", "many/", "after", "many/199"))
            .toolResults();
    assertThat(pages.get(0).lines()).hasSize(101).last().asString().contains("after=many/199");
    assertThat(pages.get(1).lines()).hasSize(5);
  }

  @Test
  void aDownloadWithAProfilesKeysIsAnEditThatCanBeUndone() throws Exception {
    put("down/data.csv", "a,b\r\n");
    project.environment.keySet().removeAll(KEYS.keySet());
    Files.writeString(
        Files.createDirectory(project.home.resolve(".aws")).resolve("credentials"),
        "\uFEFF[default]\r\naws_access_key_id = tester\r\naws_secret_access_key = only-for-this-test\r\n");
    ScriptedModel model =
        new ScriptedModel(
            call("storage", "action", "download", "key", "down/data.csv", "path", "in/"));
    try (Agent agent = project.agent(model).build()) {
      agent.run("Download it.");
      assertThat(project.read("in/data.csv")).isEqualTo("a,b\r\n");
      Project.slash(agent, "undo", "");
    }
    assertThat(project.root).isEmptyDirectory();
  }

  @Test
  void failuresNameTheirCause() throws Exception {
    ScriptedModel.Step read = call("storage", "action", "read", "key", "missing");
    assertThat(project.play(read).lastToolResult()).contains("missing", "does not exist");
    assertThat(project.play(call("storage", "action", "list", "bucket", "other")).lastToolResult())
        .contains("Use the bucket " + BUCKET);
    project.environment.put("AWS_SECRET_ACCESS_KEY", "not-the-right-one");
    assertThat(project.play(read).lastToolResult()).contains("signature");
    project.environment.keySet().removeAll(KEYS.keySet());
    assertThat(project.play(read).lastToolResult()).contains("no AWS credentials");
    project.settings("{}");
    assertThat(project.play(read).lastToolResult()).contains("There is no tool 'storage'");
  }

  private static void put(String key, String text) {
    s3.putObject(object -> object.bucket(BUCKET).key(key), RequestBody.fromString(text));
  }
}
