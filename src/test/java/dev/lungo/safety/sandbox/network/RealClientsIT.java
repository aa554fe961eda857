package dev.lungo.safety.sandbox.network;

import static dev.lungo.testing.Shells.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Lungo;
import dev.lungo.testing.Machine;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import dev.lungo.testing.Shells;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each real client downloads a package over HTTPS from the mirror in the user's settings. Only the
 * user's own proxy, which wants a password, can reach that mirror. The settings also name a proxy
 * that the sandbox cannot reach, and the home folder has no caches yet.
 */
@Tag("peers")
@EnabledOnOs(OS.LINUX)
class RealClientsIT {
  private static final String MIRROR = "https://mirror.test";
  private static final String POM =
      "<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId>%s</project>";

  private Project project;
  private LoopbackSite site;
  private CompanyProxy company;

  @BeforeEach
  void startMirror(@TempDir Path folder) throws Exception {
    Shells.requireSandbox();
    project = new Project(folder);
    project.sh(
        """
        cd; : > hosts; keytool() { "$JAVA_HOME/bin/keytool" "$@" -keystore keys.p12 -storepass password -alias m; }
        keytool -genkeypair -keyalg EC -dname CN=mirror.test -ext san=dns:mirror.test
        keytool -exportcert -rfc > mirror.pem
        """);
    char[] password = "password".toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(project.home.resolve("keys.p12").toFile(), password), password);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    site = LoopbackSite.secure(tls);
    company = new CompanyProxy(site);
    project.environment.put("HTTPS_PROXY", company.url());
    project.environment.put("LUNGO_JAVA_OPTS", "-Djdk.net.hosts.file=" + project.home + "/hosts");
    for (String name :
        "SSL_CERT_FILE npm_config_cafile PIP_CERT CARGO_HTTP_CAINFO GIT_SSL_CAINFO".split(" ")) {
      project.environment.put(name, project.home + "/mirror.pem");
    }
    String jvm =
        ("-Duser.home=" + project.home + " -Djavax.net.ssl.trustStore=" + project.home)
            + "/keys.p12 -Djavax.net.ssl.trustStorePassword=password";
    project.environment.put("MAVEN_OPTS", jvm);
    project.environment.put("GRADLE_OPTS", jvm);
  }

  @AfterEach
  void stopMirror() throws IOException {
    if (site != null) {
      site.close();
      company.close();
    }
  }

  @Test
  void maven() throws Exception {
    Machine.require("mvn");
    String library = "<artifactId>lib</artifactId><version>1</version>";
    site.put("/shop/lib/1/lib-1.pom", POM.formatted(library + "<packaging>pom</packaging>"));
    settings(
        ".m2/settings.xml",
        """
        <settings>
          <proxies><proxy><protocol>https</protocol><host>company.invalid</host></proxy></proxies>
          <mirrors><mirror><id>m</id><mirrorOf>*</mirrorOf><url>%s</url></mirror></mirrors>
        </settings>
        """);
    String parent = "<parent><groupId>shop</groupId>" + library + "</parent>";
    project.write("pom.xml", POM.formatted(parent + "<artifactId>app</artifactId>"));

    assertThat(download("mvn -B validate")).contains("BUILD SUCCESS");
  }

  @Test
  void gradle() throws Exception {
    onPath("gradle");
    site.put(
        "/shop/lib/1/lib-1.pom", POM.formatted("<artifactId>lib</artifactId><version>1</version>"));
    site.files.put("/shop/lib/1/lib-1.jar", zip("a", ""));
    settings(".gradle/init.gradle", "allprojects { repositories { maven { url = '%s' } } }");
    settings(".gradle/gradle.properties", "systemProp.https.proxyHost=company.invalid\n");
    project.write("settings.gradle", "");
    project.write(
        "build.gradle",
        """
        configurations { libs }
        dependencies { libs 'shop:lib:1' }
        tasks.register('fetch', Copy) { from configurations.libs; into 'libs' }
        """);

    download("gradle fetch");
    assertThat(project.root.resolve("libs/lib-1.jar")).exists();
  }

  @Test
  void npm() throws Exception {
    Machine.require("npm");
    String manifest =
        "{'name': 'lib', 'version': '1.0.0', 'dist': {'tarball': '" + MIRROR + "/lib.tgz'}}";
    project.write("package/package.json", manifest.replace('\'', '"'));
    project.write("package/index.js", "console.log(6 * 7)");
    serve("/lib.tgz", "tar czf ~/made package");
    site.put(
        "/lib",
        ("{'name': 'lib', 'dist-tags': {'latest': '1.0.0'}, 'versions': {'1.0.0': "
                + manifest
                + "}}")
            .replace('\'', '"'));
    settings(".npmrc", "registry=%s/\nhttps-proxy=http://company.invalid\n");
    project.write("package.json", "{}");

    assertThat(download("npm install lib && node node_modules/lib")).endsWith("42\n");
  }

  @Test
  void pip() throws Exception {
    serveWheel();
    settings(
        ".config/pip/pip.conf",
        "[global]\nindex-url = %s/simple\nproxy = http://company.invalid\n");

    assertThat(download("python -m pip install -q -t libs lib && python libs/lib.py"))
        .endsWith("42\n");
  }

  @Test
  void uv() throws Exception {
    serveWheel();
    project.environment.put("UV_DEFAULT_INDEX", MIRROR + "/simple");

    assertThat(download("uv run --no-project --with lib python -m lib")).endsWith("42\n");
  }

  @Test
  void cargo() throws Exception {
    Machine.require("cargo");
    project.environment.put("RUSTUP_HOME", System.getProperty("user.home") + "/.rustup");
    String manifest = "[package]\nname = '%s'\nversion = '1.0.0'\n";
    project.write("shop-1.0.0/Cargo.toml", manifest.formatted("shop"));
    project.write("shop-1.0.0/src/lib.rs", "");
    serve("/shop/1.0.0/download", "tar czf ~/made shop-1.0.0");
    String sum = project.sh("sha256sum ~/made").substring(0, 64);
    site.put("/config.json", "{\"dl\": \"" + MIRROR + "\"}");
    site.put(
        "/sh/op/shop",
        ("{'name':'shop','vers':'1.0.0','deps':[],'features':{},'cksum':'" + sum + "'}")
            .replace('\'', '"'));
    settings(
        ".cargo/config.toml",
        "http.proxy = 'company.invalid:1'\nsource.crates-io.replace-with = 'm'\nsource.m.registry = 'sparse+%s/'\n");
    project.write("Cargo.toml", manifest.formatted("app") + "[dependencies]\nshop = '1'\n");
    project.write("src/lib.rs", "");

    assertThat(download("cargo fetch")).contains("Downloaded shop v1.0.0");
  }

  @Test
  void go() throws Exception {
    Machine.require("go");
    site.put("/shop.test/lib/@v/v1.0.0.info", "{\"Version\": \"v1.0.0\"}");
    site.put("/shop.test/lib/@v/v1.0.0.mod", "module shop.test/lib\n");
    site.files.put(
        "/shop.test/lib/@v/v1.0.0.zip", zip("shop.test/lib@v1.0.0/lib.go", "package lib"));
    settings(".config/go/env", "GOPROXY=%s\nGOSUMDB=off\nGOFLAGS=-modcacherw\n");

    String library = "shop.test/lib@v1.0.0";
    assertThat(
            download("go mod download " + library + " && cat ~/go/pkg/mod/" + library + "/lib.go"))
        .endsWith("package lib");
    assertThat(project.home.resolve("go")).doesNotExist();
  }

  @Test
  void plainJavaProgram() throws Exception {
    project.write(
        "Get.java",
        """
        import java.net.*;
        import java.net.http.*;
        class Get {
          public static void main(String[] urls) throws Exception {
            URI.create(urls[0]).toURL().openStream().transferTo(System.out);
            var request = HttpRequest.newBuilder(URI.create(urls[0])).build();
            System.out.print(HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body());
          }
        }
        """);
    project.write(
        "get.sh",
        "java -Djavax.net.ssl.trustStore=$HOME/keys.p12 -Djavax.net.ssl.trustStorePassword=password Get.java $1");

    assertThat(result("sh get.sh " + MIRROR + "/", "Network(mirror.test)")).isEqualTo("pongpong");
  }

  @Test
  void gitAndCurl() throws Exception {
    Machine.require("curl");
    project.write("a", "fetched\n");
    project.commitAll();
    project.sh("git update-server-info");
    try (Stream<Path> files = Files.walk(project.root.resolve(".git"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        site.files.put("/" + project.root.relativize(file), Files.readAllBytes(file));
      }
    }
    settings(".gitconfig", "[http]\n\tproxy = http://company.invalid\n");
    String command =
        "git clone -q " + MIRROR + "/.git /tmp/c && cat /tmp/c/a && curl -sS " + MIRROR;

    assertThat(result(command, "Network(mirror.test)")).isEqualTo("fetched\npong");
  }

  @Test
  void taskWithoutTheRuleNamesItToTheUserAndTheModel() throws Exception {
    serveWheel();
    project.environment.put("PIP_INDEX_URL", MIRROR + "/simple");
    try (ScriptedServer model =
        new ScriptedServer(run("python -m pip install --retries 1 -t libs lib"))) {
      Lungo.Run run = Lungo.run(Lungo.task(project, model));

      assertThat(run.status()).isEqualTo(5);
      assertThat(run.err()).containsOnlyOnce("To allow it: --allow 'Network(registries)'");
      assertThat(model.contents("tool").get(0)).contains("Network(registries)");
      assertThat(company.requests).isEmpty();
    }
  }

  private String download(String command) throws Exception {
    return result(command, "Network(registries)");
  }

  private String result(String command, String rule) throws Exception {
    try (ScriptedServer model = new ScriptedServer(run(command))) {
      Lungo.Run run = Lungo.run(Lungo.task(project, model, "--allow", rule));
      String result = model.contents("tool").get(0);

      assertThat(result).doesNotContainPattern("\\[exit [^0]|refused");
      assertThat(run.status()).as(run.err()).isZero();
      assertThat(company.requests).as(result).containsOnly("CONNECT mirror.test:443");
      return result;
    }
  }

  private void settings(String name, String text) throws IOException {
    Path file = project.home.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text.replace("%s", MIRROR));
  }

  private void onPath(String peer) {
    project.environment.merge("PATH", Machine.peer(peer) + "/bin:", (old, first) -> first + old);
  }

  private void serve(String path, String make) throws Exception {
    project.sh(make);
    site.files.put(path, Files.readAllBytes(project.home.resolve("made")));
  }

  private void serveWheel() throws IOException {
    onPath("python");
    site.put("/simple/lib/", "<a href='/lib-1-py3-none-any.whl'>lib-1-py3-none-any.whl</a>");
    site.files.put(
        "/lib-1-py3-none-any.whl",
        zip(
            "lib.py", "print(6 * 7)",
            "lib-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: lib\nVersion: 1\n",
            "lib-1.dist-info/WHEEL",
                "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "lib-1.dist-info/RECORD", "lib.py,,\n"));
  }

  private static byte[] zip(String... namesAndTexts) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int at = 0; at < namesAndTexts.length; at += 2) {
        zip.putNextEntry(new ZipEntry(namesAndTexts[at]));
        zip.write(namesAndTexts[at + 1].getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }
}
