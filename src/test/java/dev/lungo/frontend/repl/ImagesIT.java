package dev.lungo.frontend.repl;

import static dev.lungo.testing.Tmux.ESC;
import static dev.lungo.testing.Tmux.ctrl;
import static dev.lungo.testing.Tmux.paste;
import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImagesIT extends AtTheTerminal {
  private Path image;

  @BeforeEach
  void drawImage() throws Exception {
    image = project.home.resolve("Screen Shot.png");
    ImageIO.write(new BufferedImage(3, 2, BufferedImage.TYPE_INT_RGB), "png", image.toFile());
  }

  private void install(String program, String script) throws Exception {
    Path folder = Files.createDirectories(project.home.resolve("bin"));
    Path file =
        Files.writeString(
            folder.resolve(program), "#!/bin/sh\nimage=~/'Screen Shot.png'\n" + script);
    assertThat(file.toFile().setExecutable(true)).isTrue();
    project.environment.put("PATH", folder + ":" + project.environment.get("PATH"));
  }

  private int imagesSent() {
    String request = server.requests().get(server.requests().size() - 1).toString();
    return request.split("data:image/png;base64,", -1).length - 1;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "wl-paste case $* in *image/png*) cat \"$image\" ;; *) exit 1 ;; esac",
        "xclip cat \"$image\"",
        "powershell.exe base64 \"$image\" | sed 's/$/\\r/'",
        "osascript case $* in *PNGf*) echo \"«data PNGf$(od -An -v -tx1 \"$image\" | tr -d ' \\n')»\" ;; esac"
      })
  void ctrlVAttachesTheClipboardsImage(String program) throws Exception {
    install(program.split(" ", 2)[0], program.split(" ", 2)[1]);
    start("--mode ask");
    terminal.type(ctrl('V'));
    terminal.awaitCursorRow("> [image clipboard-1.png]");
    turn("what is this?");
    assertThat(imagesSent()).isOne();

    Path copy = Path.of(server.contents("user").get(0).split("\"", -1)[1]);
    assertThat(copy).exists();
    exit();
    assertThat(copy.getParent()).doesNotExist();
  }

  @Test
  void anImageThatIsDroppedDuringATurnIsAttachedAtTheNextStep() throws Exception {
    CountDownLatch reply = stallAfter("Working");
    start("--mode ask");
    terminal.enter("go");
    terminal.await("Working");
    terminal.type(paste(image.toString()));
    terminal.awaitCursorRow("> [image Screen Shot.png]");
    terminal.confirm("like this");
    terminal.await("next step");
    reply.countDown();
    awaitTurns(1);

    assertThat(imagesSent()).isOne();
    assertThat(terminal.text()).contains("> [image Screen Shot.png] like this");
  }

  @Test
  void altVPastesTextAndACtrlVInAPasteDoesNothing() throws Exception {
    install("xclip", "echo 'some text'");
    start("");
    terminal.type("a" + ctrl('V') + "b ");
    terminal.awaitCursorRow("> ab");
    terminal.press(ESC + "v");
    terminal.awaitCursorRow("> ab some text");
  }

  @Test
  void aDroppedImageAndAMentionOutsideTheProjectAreAttachedWithNoQuestion() throws Exception {
    Files.writeString(project.home.resolve("notes.txt"), "from home");
    Path other = Files.writeString(project.home.resolve("other.txt"), "by its full path");
    start("--mode ask");
    terminal.type(paste(image.toUri().toString()));
    terminal.awaitCursorRow("> [image Screen Shot.png]");
    terminal.press("'" + image + "' ");
    terminal.awaitCursorRow("> [image Screen Shot.png] [image Screen Shot.png]");
    turn("@~/notes.txt, @" + other + " and @~/missing.txt");

    assertThat(imagesSent()).isOne();
    assertThat(String.join("\n", server.contents("user")))
        .contains("from home", "by its full path");
    assertThat(terminal.text()).contains("Not attached: ~/missing.txt is not a file.");
  }
}
