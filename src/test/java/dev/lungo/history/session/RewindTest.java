package dev.lungo.history.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RewindTest {
  private final Transcript transcript = new Transcript();
  private final OpenSession.Host host =
      new OpenSession.Host(transcript, () -> "m", text -> text, notice -> {});

  @Test
  void goesBackPastACompactionAndStaysThereAfterResuming(@TempDir Path folder) throws IOException {
    var store = new SessionStore(folder, "project", folder);
    try (OpenSession session = OpenSession.begin(store, host)) {
      say("one");
      Turn second = say("two");
      second.add(Message.User.of("steering"));
      transcript.compact(say("three"), List.of(Message.User.note("summary")));
      assertThat(session.turns())
          .map(Sessions.PastTurn::prompt)
          .containsExactly("one", "two", "three");

      session.rewindTo(second.id());
      assertThat(transcript.messages()).containsExactly(Message.User.of("one"));
      assertThatThrownBy(() -> session.rewindTo(second.id())).isInstanceOf(UsageException.class);
      say("instead");
    }
    try (OpenSession session = OpenSession.resume(store, host, store.latest("").orElseThrow())) {
      assertThat(session.turns()).map(Sessions.PastTurn::prompt).containsExactly("one", "instead");
      assertThat(transcript.messages())
          .containsExactly(Message.User.of("one"), Message.User.of("instead"));
    }
  }

  private Turn say(String text) {
    Turn turn = new Turn(transcript, event -> {});
    turn.add(Message.User.of(text));
    return turn;
  }
}
