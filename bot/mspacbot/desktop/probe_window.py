"""A green window for `doctor`, as a program of its own. It turns blue when Up is pressed in it."""

TITLE = "mspacbot doctor"
GREEN, BLUE = (0, 160, 0), (0, 0, 160)


def main() -> None:
    import pygame

    pygame.display.init()
    pygame.display.set_caption(TITLE)
    window, colour = pygame.display.set_mode((320, 200)), GREEN
    while (event := pygame.event.wait(20)).type != pygame.QUIT:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_UP:
            colour = BLUE
        window.fill(colour)
        pygame.display.flip()


if __name__ == "__main__":
    main()
