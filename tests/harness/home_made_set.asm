; A toy for the Ms. Pac-Man board: a coin, a start, a maze to steer through, and lives that each last a set time.
; home_made_set.py draws its screens, and puts them and the maze's corridors at these addresses.

CORRIDORS:  equ 0x0800      ; a byte for each tile, in the order of the screen's memory
IDLE_ROWS:  equ 0x0c00      ; the tiles of the two bottom rows: with CREDIT, and then with FREE PLAY
ATTRACT:    equ 0x1000      ; each screen is its tiles and then their palettes
PUSH_START: equ 0x1800
READY:      equ 0x2000
PLAYING:    equ 0x2800
GAME_OVER:  equ 0x3000

SCREEN:     equ 0x4000
SCORE_TENS: equ 0x43e0 + 29 - 5
FIRST_LIFE: equ 29 - 2
HER_PLACE:  equ 0x4c00      ; y, and then x
SPRITES:    equ 0x4ff0
STICK:      equ 0x5000      ; a bit is 0 while it is pressed
BUTTONS:    equ 0x5040
POSITIONS:  equ 0x5060
SWITCHES:   equ 0x5080
WATCHDOG:   equ 0x50c0
LIVES:      equ 0x4c02
HER_WAY:    equ 0x4c03

; Tiles and palettes, as home_made_set.py numbers them.
DIGIT_0:    equ 1
DOT:        equ 11
LIFE:       equ 12          ; four tiles
YELLOW:     equ 2

        org 0
        ld a, (0x0038)      ; reading this switches the extra board's decoder off
        ld sp, 0x4fc0
        im 1
        ld a, 1
        ld (0x5006), a      ; let coins in
        jp idle

        ds 0x38 - $
        ret                 ; the frame interrupt only ends a halt

frame:  xor a
        ld (STICK), a       ; writing here clears the interrupt, and then allows the next
        ld (WATCHDOG), a
        inc a
        ld (STICK), a
        ei
        halt
        ret

wait:   call frame          ; for B frames
        djnz wait
        ret

show:   ld de, SCREEN       ; the screen at HL, all but the score
        ld bc, 0x3e0
        ldir
        ld c, 0x20
        add hl, bc
        ld de, SCREEN + 0x400
        ld bc, 0x400
        ldir
        ret

show_idle:
        call show
        ld hl, IDLE_ROWS
        ld a, (SWITCHES)
        and 3
        jr nz, copy_rows
        ld l, 0x40
copy_rows:
        ld de, SCREEN
        ld bc, 0x40
        ldir
        ret

clear_score:
        ld hl, ATTRACT + 0x3e0
        ld de, SCREEN + 0x3e0
        ld bc, 0x20
        ldir
        ret

hide:   ld hl, POSITIONS + 2    ; B bytes of the sprites' positions, the ghosts' first
hide_next:
        ld (hl), 0
        inc hl
        djnz hide_next
        ret

idle:   call clear_score
again:  ld b, 14
        call hide
        ld a, (SWITCHES)
        and 3
        jr z, credited      ; free play
        ld hl, ATTRACT
        call show_idle
no_coin:
        call frame
        ld a, (STICK)
        bit 5, a
        jr nz, no_coin
credited:
        ld hl, PUSH_START
        call show_idle
no_start:
        call frame
        ld a, (BUTTONS)
        bit 5, a
        jr nz, no_start

        call clear_score
        ld a, (SWITCHES)    ; 1, 2, 3 or 5 lives
        rrca
        rrca
        and 3
        cp 3
        sbc a, -2
        ld (LIVES), a
next_life:
        ld hl, LIVES
        dec (hl)
        ld hl, READY
        call show_maze
        ld hl, LOOKS
        ld de, SPRITES + 2
        ld bc, 10
        ldir
        ld de, POSITIONS + 2
        ld c, 8
        ldir
        ld hl, 111 * 256 + 211
        ld (HER_PLACE), hl
        call place_her
        xor a
        ld (HER_WAY), a
        ld b, 40
        call wait
        ld hl, PLAYING
        call show_maze
        ld b, 110
play:   push bc
        call frame
        call steer
        call place_her
        call eat
        pop bc
        djnz play

        ld b, 8             ; she dies: the ghosts go
        call hide
        ld b, 30
        call wait
        ld a, (LIVES)
        and a
        jr nz, next_life
        ld b, 14
        call hide
        ld hl, GAME_OVER
        call show_idle
        ld b, 60
        call wait
        jp again

show_maze:
        call show
        ld a, (LIVES)
        ld hl, SCREEN + FIRST_LIFE
next_icon:
        and a
        ret z
        ld e, LIFE
        call half_icon
        call half_icon
        dec a
        jr next_icon
half_icon:                  ; one column of it, from tile E on
        call icon_tile
        set 5, l
        call icon_tile
        res 5, l
        dec l
        ret
icon_tile:
        ld (hl), e
        inc e
        set 2, h
        ld (hl), YELLOW
        res 2, h
        ret

place_her:
        ld de, (HER_PLACE)
        ld a, 246
        sub d
        ld (POSITIONS + 10), a
        ld a, 279 - 256
        sub e
        ld (POSITIONS + 11), a
        ret

offset: ld a, d             ; of the tile at x = D and y = E, into HL: 32 * (29 - column) + row - 2
        and 0xf8
        neg
        add a, 29 * 8
        ld l, a
        ld h, 0
        add hl, hl
        add hl, hl
        ld a, e
        sub 16
        rrca
        rrca
        rrca
        and 31
        or l
        ld l, a
        ret

steer:  ld a, (STICK)       ; the stick's way if that is open, and otherwise the last
        cpl
        and 15
        call nz, move
        ret nz
        ld a, (HER_WAY)
        and a
        ret z
move:   ld c, a             ; a pixel in the way whose bit is set in A; the zero flag tells that she cannot
        ld de, (HER_PLACE)
        ld hl, STEPS - 4
        ld b, a
find_step:
        inc hl
        inc hl
        inc hl
        inc hl
        srl b
        jr nc, find_step
        and 6
        ld a, e
        jr nz, in_lane
        ld a, d
in_lane:
        and 7
        xor 3
        jr z, look_ahead
        xor a
        ret
look_ahead:
        push hl
        call add_step
        call offset
        ld a, h
        add a, CORRIDORS / 256
        ld h, a
        ld a, (hl)
        pop hl
        and a
        ret z
        ld de, (HER_PLACE)
        inc hl
        inc hl
        call add_step
        ld (HER_PLACE), de
        ld a, c
        ld (HER_WAY), a
        and a
        ret
add_step:
        ld a, d
        add a, (hl)
        ld d, a
        inc hl
        ld a, e
        add a, (hl)
        ld e, a
        dec hl
        ret

eat:    ld de, (HER_PLACE)
        call offset
        set 6, h
        ld a, (hl)
        cp DOT
        ret nz
        ld (hl), 0
        ld hl, SCORE_TENS
carry:  ld a, (hl)
        cp DIGIT_0          ; a blank counts as 0
        adc a, 1
        ld (hl), a
        cp DIGIT_0 + 10
        ret nz
        ld (hl), DIGIT_0
        inc hl
        jr carry

; Up, left, right and down: where the next tile is looked for, and the step.
STEPS:  db 0, -4, 0, -1,  -4, 0, -1, 0,  5, 0, 1, 0,  0, 5, 0, 1
; The four ghosts and her: a drawing and a palette each. Then the ghosts' places. The first two slots lie a pixel off.
LOOKS:  db 4, 3,  4, 4,  4, 5,  4, 6,  8, YELLOW
        db 245 - 111, 279 - 115,  245 - 111, 279 - 139,  246 - 95, 279 - 139,  246 - 127, 279 - 139
