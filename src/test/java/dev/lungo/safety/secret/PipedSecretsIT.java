package dev.lungo.safety.secret;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipedSecretsIT {
  @Test
  void pipedTextIsMasked(@TempDir Path temporary) throws Exception {
    Project project = new Project(temporary);
    project.write(".env", "STRIPE=Zq81xT0pLm44\n");
    File log =
        Files.writeString(project.home.resolve("in"), "sent Zq81xT0pLm44\r\npassword=Maple87!\r\n")
            .toFile();
    try (var server = new ScriptedServer()) {
      assertThat(Lungo.run(Lungo.task(project, server).redirectInput(log)).status()).isZero();
      assertThat(server.contents("user").get(0))
          .contains("sent [secret:STRIPE]", "password=[secret:password]");
    }
  }
}
