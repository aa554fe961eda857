package dev.lungo.history.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.config.Directories;
import dev.lungo.conversation.Message;
import dev.lungo.testing.Project;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds a test project's saved sessions, and checks conversations. */
public final class SessionFixture {
  private SessionFixture() {}

  public static SessionStore store(Project project) {
    return new SessionStore(
        Directories.of(project.environment).data(),
        Directories.nameFor(project.root),
        project.root);
  }

  public static List<Path> files(Project project) {
    return store(project).list(true).stream().map(SavedSession::file).toList();
  }

  public static Path only(Project project) {
    assertThat(files(project)).hasSize(1);
    return files(project).get(0);
  }

  /** The conversation that a file of these bytes would resume with. */
  public static List<Message> load(byte[] bytes) throws IOException {
    try (RecordReader records = new RecordReader(new ByteArrayInputStream(bytes))) {
      return RestoredConversation.of(records, record -> false).messages();
    }
  }

  /** Whether each call is followed by its one result, as providers demand. */
  public static boolean pairUp(List<Message> messages) {
    List<String> open = new ArrayList<>();
    for (Message message : messages) {
      if (message instanceof Message.ToolResult result
          ? !open.remove(result.callId())
          : !open.isEmpty()) {
        return false;
      } else if (message instanceof Message.Assistant reply) {
        reply.calls().forEach(call -> open.add(call.id()));
      }
    }
    return open.isEmpty();
  }
}
