package dev.lungo.extension.skill;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Turn;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The model that a skill has chosen for the rest of one conversation's turn. */
final class SkillModel {
  private volatile @Nullable Model chosen;

  static SkillModel of(Turn turn) {
    return turn.transcript().state(SkillModel.class, SkillModel::new);
  }

  /** Null goes back to the usual one. */
  void choose(@Nullable Model model) {
    chosen = model;
  }

  /** A model that stands for the chosen one at each moment, or else for {@code usual}. */
  Model or(Model usual) {
    return new Model() {
      @Override
      public Message.Assistant reply(Request request, Turn turn)
          throws ModelException, InterruptedException {
        return current().reply(request, turn);
      }

      @Override
      public String name() {
        return current().name();
      }

      @Override
      public OptionalInt contextWindow() {
        return current().contextWindow();
      }

      private Model current() {
        return Objects.requireNonNullElse(chosen, usual);
      }
    };
  }
}
