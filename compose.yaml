# docker compose up, then open the address that it prints.
name: gclab

services:
  lab:
    build: .
    image: gclab
    ports:
      - 127.0.0.1:8888:8888
    environment:
      GCLAB_LANG: ${GCLAB_LANG:-en}
    volumes:
      - home:/home/jovyan
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

volumes:
  home:
